"""The setting of skills."""

from system.setting import Setting, text

SKILLS_REGISTRY = Setting("skills_registry", "https://clawhub.ai", text(512))
