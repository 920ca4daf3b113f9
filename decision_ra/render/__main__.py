"""python -m decision_ra.render DIR"""

from decision_ra.cli.app import run_render

if __name__ == "__main__":
    run_render()
