"""The routes of the Web UI's Skills tab."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from channels.lan.routes import Routes


def add_routes(routes: Routes) -> None:
    routes.command("GET /api/skills", "skills", gives="skills")
    routes.command("GET /api/skills/<name>", "skill_read", gives="text")
    routes.command("DELETE /api/skills/<name>", "skill_delete", gives="deleted")
