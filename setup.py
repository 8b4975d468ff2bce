"""Hands the metadata in settings.ini to setuptools."""

from configparser import ConfigParser
from pathlib import Path

from setuptools import find_packages, setup

config = ConfigParser()
config.read("settings.ini", encoding="utf-8")
settings = config["DEFAULT"]

setup(
    version=settings["version"],
    description=settings["description"],
    long_description=Path("README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    keywords=settings["keywords"].split(),
    license_expression=settings["license"],
    python_requires=f">={settings['min_python']}",
    install_requires=settings["requirements"].split(),
    extras_require={name: needs.split() for name, needs in config["extras"].items() if name not in settings},
    entry_points={"console_scripts": settings["console_scripts"].split()},
    packages=find_packages(include=["facloc_kw*"]),
    package_data={"facloc_kw": ["py.typed", "data/*"], "facloc_kw.report": ["*.html", "*.css", "*.js"]},
    include_package_data=False,
)
