"""script:macro with a flaw that a profile should show."""

from decision_ra.players.script.driver import answer


class Macro:
    def start(self, intro):
        self.guide = intro.guide

    def decide(self, turn):
        given = answer("macro", self.guide, turn.view)
        return {"notes": given.notes, "commands": self.changed(given.commands, turn.view)}


class Saver(Macro):
    """Once it has a refinery, it spends only above 5,000."""

    def changed(self, commands, view):
        is_saving = "proc" in view.building_counts and view.economy.credits < 5000
        return [each for each in commands if not (is_saving and "item" in each)]


class Careless(Macro):
    """It spoils 37% of its commands, evenly spread, so that they are refused."""

    percent_due = 0

    def changed(self, commands, view):
        return list(map(self.spoiled, commands))

    def spoiled(self, command):
        is_due, self.percent_due = divmod(self.percent_due + 37, 100)
        return command | (({"item": "zzz"} if "item" in command else {"units": [999]}) if is_due else {})
