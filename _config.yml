title: Estimation and Regression
author: the course authors
copyright: "2027"

# To publish, fill in these two addresses. They turn on the Colab, Binder and edit links.
repository:
  url: ""  # https://github.com/OWNER/NAME
  branch: main
html:
  baseurl: ""  # https://OWNER.github.io/NAME

only_build_toc_files: true
exclude_patterns: [".*", _build, tests, notebooks, course_tools, lectures_lib, book/homework, book/questions, book/slides]

execute:
  execute_notebooks: inline  # the only mode in which {eval} works
  run_in_temp: true
  stderr_output: error
  timeout: 300

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath]

latex:
  latex_engine: xelatex
  use_jupyterbook_latex: false  # it needs 1.4 GB of fonts

sphinx:
  recursive_update: true
  config:
    # Set to false to build the site, the notebooks and the PDF without the exercises' solutions.
    show_solutions: true

    # Replaces Jupyter Book's list, whose other extensions add scripts that no page uses.
    extensions:
      - myst_nb
      - jupyter_book
      - sphinx_external_toc
      - sphinx_book_theme
      - sphinx_comments  # off, but Jupyter Book passes it a setting
      - sphinx_copybutton
      - sphinx_proof
      - sphinx_exercise
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - course_tools.book
    language: en
    nitpicky: true
    nitpick_ignore_regex: [["py:(class|obj|data)", ".*"]]
    autodoc_typehints: none
    autodoc_member_order: bysource
    copybutton_exclude: ".linenos, .gp, .go"  # the prompts and the output of a doctest
    exercise_style: solution_follow_exercise
    html_context: {default_mode: auto}
    html_copy_source: false
    html_domain_indices: false
    html_use_index: false
    myst_update_mathjax: false
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    nb_eval_name_regex: ".+"
    nb_execution_show_tb: true
    nb_ipywidgets_js: {}
    nb_merge_streams: true
    html_theme_options:
      navbar_persistent: []
      use_download_button: false
      use_fullscreen_button: false
