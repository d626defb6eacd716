# Drop or reorder lines here to make a shorter course. Each lesson keeps its number.
format: jb-book
root: book/index
parts:
  - caption: Estimation
    chapters:
      - file: book/estimation/01-kinds-of-model
      - file: book/estimation/02-maximum-likelihood
      - file: book/estimation/03-bias-variance
      - file: book/estimation/04-bayes-estimators
  - caption: Linear regression
    chapters:
      - file: book/regression/05-fitting-a-line
      - file: book/regression/06-normal-equations
      - file: book/regression/07-gradient-descent
      - file: book/regression/08-least-squares-mle
      - file: book/regression/09-gauss-markov
      - file: book/regression/10-correlated-predictors
      - file: book/regression/11-prediction-error
      - file: book/regression/12-ridge
      - file: book/regression/13-computing-least-squares
  - caption: Classification
    chapters:
      - file: book/classification/14-logistic-regression
      - file: book/classification/15-newton-separation
      - file: book/classification/16-generative-discriminative
  - caption: Inference and diagnostics
    chapters:
      - file: book/inference/17-mle-properties
      - file: book/inference/18-bootstrap
      - file: book/inference/19-hypothesis-tests
      - file: book/inference/20-diagnostics
  - caption: Modelling in practice
    chapters:
      - file: book/practice/21-lasso
      - file: book/practice/22-evaluating-classifiers
      - file: book/practice/23-case-study-explaining
      - file: book/practice/24-case-study-predicting
      - file: book/practice/final-project
  - caption: Reference
    chapters:
      - file: book/reference/notation
      - file: book/reference/refresher
      - file: book/reference/formulas
      - file: book/reference/glossary
      - file: book/reference/data
      - file: book/reference/api
      - file: book/reference/accuracy-and-speed
  - caption: Guides
    chapters:
      - file: book/guides/students
      - file: book/guides/instructors
      - file: book/guides/exams
      - file: book/guides/grading
      - file: book/guides/grading-rules
      - file: book/guides/sandbox
      - file: book/guides/writing-homework
      - file: book/guides/writing-practice
      - file: book/guides/writing-slides
      - file: book/guides/authors
