"""Changes to the doctree that apply to every output target."""
