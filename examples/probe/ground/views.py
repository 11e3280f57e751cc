from .archive import Archive


def upload(request, archive: Archive):
    name = request.args["name"]
    return "stored " + name
