"""The one component that shows every chart: see docs/architecture.md."""
