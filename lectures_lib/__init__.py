"""The mathematics of the course.

`ols`, `ridge` and `logistic` are for real work. `textbook` holds the formulas that the lessons
derive, each in a few lines.
"""

from . import textbook
from .classification import logistic
from .clustering import k_means
from .errors import (
    AccuracyWarning,
    ConvergenceError,
    NonFiniteError,
    RankDeficientError,
    SeparationError,
)
from .features import design_matrix, indicators, interaction, polynomial, standardise
from .generative import class_gaussians, naive_bayes
from .model_selection import cross_validate, k_folds, log_loss, misclassified, squared_error
from .regression import ols, ridge, vif
from .simulation import SamplingDistribution, refit, sampling_distribution
from .textbook.bayes import (
    beta_map,
    beta_posterior,
    beta_posterior_mean,
    grid_posterior,
    normal_posterior,
    normal_predictive,
)
from .textbook.descent import (
    Descent,
    gradient_descent,
    least_squares_descent,
    logistic_descent,
    logistic_newton,
)
from .textbook.likelihood import (
    bernoulli_information,
    bernoulli_loglik,
    bernoulli_mle,
    gaussian_loglik,
    gaussian_mle,
    multinomial_loglik,
    multinomial_mle,
)
from .textbook.line import line_with_intercept, slope_through_origin
from .textbook.variance import divisor_bias, divisor_mse, sample_variance, variance_with_divisor

__all__ = [
    "AccuracyWarning",
    "ConvergenceError",
    "Descent",
    "NonFiniteError",
    "RankDeficientError",
    "SamplingDistribution",
    "SeparationError",
    "bernoulli_information",
    "bernoulli_loglik",
    "bernoulli_mle",
    "beta_map",
    "beta_posterior",
    "beta_posterior_mean",
    "class_gaussians",
    "cross_validate",
    "design_matrix",
    "divisor_bias",
    "divisor_mse",
    "gaussian_loglik",
    "gaussian_mle",
    "gradient_descent",
    "grid_posterior",
    "indicators",
    "interaction",
    "k_folds",
    "k_means",
    "least_squares_descent",
    "line_with_intercept",
    "log_loss",
    "logistic",
    "logistic_descent",
    "logistic_newton",
    "misclassified",
    "multinomial_loglik",
    "multinomial_mle",
    "naive_bayes",
    "normal_posterior",
    "normal_predictive",
    "ols",
    "polynomial",
    "refit",
    "ridge",
    "sample_variance",
    "sampling_distribution",
    "slope_through_origin",
    "squared_error",
    "standardise",
    "textbook",
    "variance_with_divisor",
    "vif",
]
