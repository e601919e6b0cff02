"""From likelihood to gradient and Hessian: each step's title, LaTeX and reason."""

STEPS = (
    (
        "The model",
        r"z_i = x_i^\top \beta, \qquad p_i = \sigma(z_i) = \frac{1}{1 + e^{-z_i}}",
        "Each row has features *x*, led by a 1 for the intercept, and an outcome *y* of 0 or 1.",
    ),
    (
        "Likelihood",
        r"\prod_{i=1}^{n} p_i^{\,y_i} (1 - p_i)^{1 - y_i}",
        "The probability of the outcomes that were seen, if the rows are independent.",
    ),
    (
        "Cross-entropy",
        r"L = -\frac{1}{n} \sum_i \bigl[\, y_i \log p_i + (1 - y_i) \log (1 - p_i) \bigr]",
        "Minus its logarithm, per row: the largest likelihood is the smallest loss.",
    ),
    (
        "One row's slope",
        r"\frac{\partial L}{\partial z_i} = \frac{1}{n} \, \frac{p_i - y_i}{p_i (1 - p_i)}"
        r"\cdot p_i (1 - p_i) = \frac{p_i - y_i}{n}",
        "By the chain rule. The sigmoid's slope *p*(1 − *p*) cancels, and leaves the residual.",
    ),
    (
        "Gradient",
        r"g = \frac{1}{n} \sum_i (p_i - y_i)\, x_i = \frac{1}{n} X^\top (p - y)",
        "Residual times input, averaged. Gradient descent steps against it: *β* ← *β* − *η*·*g*.",
    ),
    (
        "Hessian",
        r"H = \frac{1}{n} X^\top W X, \qquad W = \operatorname{diag}\bigl(p_i (1 - p_i)\bigr)",
        "The gradient's own slope. Newton's method solves *H*·*d* = *g*, then *β* ← *β* − *d*.",
    ),
    (
        "One minimum",
        r"v^\top H v = \frac{1}{n} \sum_i p_i (1 - p_i)\,(x_i^\top v)^2 \ge 0",
        "In no direction *v* does the loss curve downwards, so there is no false minimum.",
    ),
    (
        "With an L2 penalty",
        r"L + \tfrac{\lambda}{2} \lVert \beta \rVert^2, \qquad g + \lambda \beta,"
        r"\qquad H + \lambda I",
        "*λ* is its strength. The added terms leave out the intercept.",
    ),
)
