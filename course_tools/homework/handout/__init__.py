"""The notebook that students receive."""
