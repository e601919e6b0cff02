"""The app's mark, as inline SVG so that nothing is fetched."""

_CURVE = (
    '<rect width="32" height="32" rx="8" fill="#6a55e0"/>'
    '<path d="M5 24C18 24 14 8 27 8" fill="none" stroke="#fff" stroke-width="3"'
    ' stroke-linecap="round"/>'
)
_SVG = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} 32" width="{0}" height="32">{1}</svg>'
)
_NAME = (
    '<text x="42" y="24" font-family="Arial, sans-serif" font-size="23" font-weight="700"'
    ' fill="#7c68f0" textLength="106">Logit Lab</text>'
)
ICON = _SVG.format(32, _CURVE)
WORDMARK = _SVG.format(150, _CURVE + _NAME)
