"""A teacher's requests to the server, as the application makes them."""

import csv
import io

from documents import zipped
from served import form, wait_for


def moodle(essays, first_id=100):
    """A download of essays that are given by their authors' names."""
    return zipped(
        {
            f"{name}_{number}_assignsubmission_file/essay.txt": text
            for number, (name, text) in enumerate(essays.items(), first_id)
        }
    )


def course(teacher, name="History"):
    return teacher("POST", "courses", {"name": name})["id"]


class Assignment:
    def __init__(self, teacher, course, name="Essay 1", **settings):
        self.teacher, self.course = teacher, course
        self.id = teacher("POST", f"courses/{course}/assignments", {"name": name, **settings})["id"]
        self.path = f"assignments/{self.id}"

    def upload(self, *parts):
        """Gives how many files were added, replaced and unchanged."""
        answer = self.teacher("POST", f"{self.path}/files", **form(*parts))
        return answer["added"], answer["replaced"], answer["unchanged"]

    def settled(self):
        def look():
            seen = self.teacher("GET", self.path)
            return seen["state"] not in ("waiting", "checking") and seen

        return wait_for(look)

    def newest(self):
        """Waits for the check that is due, and gives its result."""
        seen = self.settled()
        assert seen["state"] == "done", seen["error"]
        return Result(self.teacher, seen["result"])

    def check(self, *parts):
        self.upload(*parts) if parts else self.teacher("POST", f"{self.path}/check")
        return self.newest()

    def files(self, state="current"):
        """By name."""
        files = self.teacher("GET", self.path)["files"]
        return {file["name"]: file for file in files if file["state"] == state}


class Result:
    def __init__(self, teacher, number):
        self.teacher, self.id, self.path = teacher, number, f"results/{number}"
        self.data = teacher("GET", self.path)

    def again(self, teacher=None):
        return Result(teacher or self.teacher, self.id)

    @property
    def rows(self):
        return [essay["row"] for essay in self.data["essays"]]

    def row(self, part):
        """The one whose id has that in it."""
        (found,) = [row for row in self.rows if part in row["id"]]
        return found

    def dismiss(self, essay, source=None, **decision):
        body = {"essay": self.row(essay)["id"], "reason": "It is fair.", **decision}
        if source:
            body |= {"source": source["id"], "label": source["label"] or ""}
        self.data = self.teacher("POST", f"{self.path}/decisions", body)
        return self.row(essay)["dismissals"][-1]["decision"]

    def mark(self, essay, state, note=""):
        body = {"essay": self.row(essay)["id"], "state": state, "note": note}
        self.data = self.teacher("PUT", f"{self.path}/marks", body)

    def download(self, name):
        reply = self.teacher.send("GET", f"{self.path}/{name}")
        assert reply.status == 200, reply.content
        return reply.content

    def table(self, name):
        return list(csv.DictReader(io.StringIO(self.download(name).decode("utf-8-sig"))))
