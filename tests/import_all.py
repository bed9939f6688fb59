"""Imports every module of the product. `make check-lowest` runs it with the oldest dependencies that are allowed."""

import importlib
import pkgutil

PACKAGES = ("kappawatch", "kappawatch_workers", "kappawatch_migrations")
RUN_BY_ALEMBIC = "kappawatch_migrations.env"


def main():
    names = [
        module.name
        for package in PACKAGES
        for module in pkgutil.walk_packages(importlib.import_module(package).__path__, f"{package}.")
        if module.name != RUN_BY_ALEMBIC
    ]
    for name in names:
        importlib.import_module(name)
    print(f"Imported {len(names)} modules.")


if __name__ == "__main__":
    main()
