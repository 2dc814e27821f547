"""Pure functions that read what a model wrote: text -> calls, numbers and equations, and arguments -> schema."""
