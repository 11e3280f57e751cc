from flask import request

from .archive import Archive


def upload(archive: Archive):
    name = request.args["name"]
    if not name:
        return "no name"
    return "stored " + name
