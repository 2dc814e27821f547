"""Pure functions that read a model's reply: text -> calls, arguments -> schema, answer -> untraced numbers."""
