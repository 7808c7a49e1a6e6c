ACTIONS = ()
EXPORT_MENU = ()


def export_view(window, name):
    pass


def copy_view(window, name):
    pass
