"""Starting points for a model. Each is a whole app, which runs and passes ui_inspect's check."""


def _app(body: str) -> str:
    return "import claw\nfrom claw import ui\n" + body + "\nclaw.run()\n"


_PAGE_TITLE = """
ui.label("Morning run", role="title", name="title")
ui.label("Tuesday, 5 km around the park", color="color.muted", name="subtitle")
"""

_CARD = """
card = ui.column(bg="color.surface", pad=ui.theme("space.large"), radius=ui.theme("radius.card"))
ui.label("Water today", role="small", color="color.muted", parent=card)
ui.label("1.2 litres", role="title", parent=card, name="value")
ui.label("Three more glasses to go", color="color.success", parent=card)
"""

_BUTTON = """
status = ui.label("Nothing has happened yet", color="color.muted", name="status")
ui.column(grow=1)  # Pushes the button down to the thumb.
ui.button("{}", on_tap=lambda: ui.set_text(status, "{}"), kind="{}", name="action")
"""

_LIST_ROW = """
status = ui.label("Rooms", role="title", name="status")
rows = ui.column(scroll=True, grow=1)

def add_row(title, detail):
    row = ui.row(parent=rows, pad=24, bg="color.surface", radius=22, name=title.lower())
    texts = ui.column(parent=row, gap=2, grow=1)
    ui.label(title, parent=texts)
    ui.label(detail, role="small", color="color.muted", parent=texts)
    ui.image("forward", parent=row, color="color.muted")
    ui.on_tap(row, lambda: ui.set_text(status, title))

for title, detail in (("Kitchen", "21 °C"), ("Bedroom", "18 °C"), ("Garage", "9 °C")):
    add_row(title, detail)
"""

_FORM = """
status = ui.label("Profile", role="title", name="status")
ui.label("Name", role="small", color="color.muted")
name = ui.textarea(claw.state.get("name", ""), placeholder="Your name", name="name")
card = ui.column(bg="color.surface", pad=28, gap=36, radius=30)
row = ui.row(parent=card, justify="between")
ui.label("Remind me", parent=row)
remind = ui.switch(claw.state.get("remind", True), parent=row, name="remind")
ui.label("Daily goal", parent=card)
goal = ui.slider(claw.state.get("goal", 6), min=1, max=12, parent=card, name="goal")

def save():
    claw.state.set("name", ui.get_text(name))
    claw.state.set("remind", ui.get_value(remind))
    claw.state.set("goal", ui.get_value(goal))
    ui.set_text(status, "Saved")

ui.column(grow=1)
ui.button("Save", on_tap=save, name="action")
"""

_EMPTY_STATE = """
middle = ui.column(align="center", justify="center", grow=1)
ui.image("list", parent=middle, color="color.muted")
status = ui.label("No tasks yet", role="title", align="center", parent=middle, name="status")
ui.label("What you add shows up here.", align="center", color="color.muted", parent=middle)
ui.button("Add a task", on_tap=lambda: ui.set_text(status, "One task"), name="action")
"""

_CONFIRMATION = """
def finish(outcome):
    ui.clear()
    ui.label(outcome, role="title", name="status")

middle = ui.column(justify="center", grow=1)
card = ui.column(parent=middle, bg="color.surface", pad=36, radius=30)
ui.label("Delete all tasks?", role="heading", parent=card, name="status")
ui.label("This cannot be undone.", color="color.muted", parent=card)
buttons = ui.row(parent=card)
ui.button("Keep", on_tap=lambda: finish("Kept"), kind="secondary", parent=buttons, name="keep")
ui.button("Delete", on_tap=lambda: finish("Deleted"), kind="danger", parent=buttons, name="action")
"""

_GAME_START_MENU = """
def menu():
    ui.clear()
    middle = ui.column(align="center", justify="center", grow=1)
    ui.image("gamepad", parent=middle, color="color.warning")
    ui.label("Star Catcher", role="title", align="center", parent=middle, name="status")
    best = claw.state.get("best", 0)
    ui.label(f"Best score {best}", align="center", color="color.muted", parent=middle)
    ui.button("Play", on_tap=play, name="action")

def play():
    ui.clear()
    ui.label("Score 0", role="heading", name="status")
    board = ui.canvas(ui.WIDTH, 900, bg="color.surface", radius=30, name="board")
    ui.draw(board, [("circle", 332, 200, 30, "color.warning")])
    ui.button("Menu", on_tap=menu, kind="secondary", name="menu")

menu()
"""

# What each is for, and its source.
TEMPLATES = {
    "page_title": ("A title and a subtitle", _app(_PAGE_TITLE)),
    "card": ("One fact on a surface", _app(_CARD)),
    "primary_button": ("The main action", _app(_BUTTON.format("Save", "Saved", "primary"))),
    "secondary_button": ("Any other action", _app(_BUTTON.format("Skip", "Skipped", "secondary"))),
    "danger_button": ("A destructive action", _app(_BUTTON.format("Erase", "Erased", "danger"))),
    "list_row": ("Rows that scroll and are tapped", _app(_LIST_ROW)),
    "form": ("Text, a switch and a slider, saved", _app(_FORM)),
    "empty_state": ("A screen with nothing on it yet", _app(_EMPTY_STATE)),
    "confirmation": ("Asks before a step that cannot be undone", _app(_CONFIRMATION)),
    "game_start_menu": ("A menu, and the screen that it leads to", _app(_GAME_START_MENU)),
}
