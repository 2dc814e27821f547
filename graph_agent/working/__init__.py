"""The numbers and equations in a model's text, and the evidence for them."""
