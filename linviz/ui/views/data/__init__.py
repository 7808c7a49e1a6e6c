"""The data view, in each of the forms that the data can take."""
