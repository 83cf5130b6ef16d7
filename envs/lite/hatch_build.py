"""Build the small install from the complete one's metadata and files."""

import tomllib
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.metadata.plugin.interface import MetadataHookInterface
from packaging.requirements import Requirement

HERE = Path(__file__).resolve().parent
# An sdist is built into a wheel away from the repository, so it carries a copy of what it needs.
COPY = "repository"
REPOSITORY = HERE / COPY if (HERE / COPY).is_dir() else HERE.parents[1]
COMPLETE = tomllib.loads((REPOSITORY / "pyproject.toml").read_text("utf-8"))


class Metadata(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        project = COMPLETE["project"]
        metadata |= {key: project[key] for key in metadata["dynamic"]}
        readme = (REPOSITORY / project["readme"]).read_text("utf-8")
        metadata["readme"] = {"text": readme, "content-type": "text/markdown"}
        metadata["dependencies"] = [
            line
            for line in project["dependencies"]
            if Requirement(line).name not in self.config["without"]
        ]


class Files(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        wheel = COMPLETE["tool"]["hatch"]["build"]["targets"]["wheel"]
        places = {path: Path(path).name for path in wheel["packages"]} | wheel["force-include"]
        if self.target_name == "sdist":
            paths = [*places, "pyproject.toml", COMPLETE["project"]["readme"], "LICENSE"]
            places = {path: f"{COPY}/{path}" for path in paths}
        else:
            places["LICENSE"] = f"affront-{self.metadata.version}.dist-info/licenses/LICENSE"
        build_data["force_include"] |= {str(REPOSITORY / path): to for path, to in places.items()}
