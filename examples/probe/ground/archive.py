from .shell import run as run_command


class Archive:
    def compress(self, name):
        run_command("gzip " + name)
