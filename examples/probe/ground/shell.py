import os


def run(command):
    return os.system(command)


def calculate(formula):
    return eval(formula)
