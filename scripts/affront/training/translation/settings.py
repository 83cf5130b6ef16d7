"""Who translates, and within what limits. This is the config's `translation` section."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt, model_validator

from affront.errors import AffrontError


class Translation(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, defer_build=True)

    backend: Literal["published", "local", "deep-translator"] = "published"
    service: Literal["google", "microsoft", "libre"] = "google"
    url: str | None = None
    region: str | None = None
    model: str = "Helsinki-NLP/opus-mt-{source}-{target}"
    prompt: str = ""
    requests_per_second: PositiveFloat = 2
    timeout: PositiveFloat = 20
    attempts: PositiveInt = 5
    max_failed_share: Annotated[float, Field(ge=0, le=1)] = 0.05

    @model_validator(mode="before")
    @classmethod
    def service_is_supported(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.get("service") in ("deepl", "yandex"):
            raise AffrontError(
                f"translation.service: {given['service']} is not supported, because "
                "deep-translator cannot talk to it. Use google, microsoft or libre, or set "
                "translation.backend to local."
            )
        return given

    @model_validator(mode="after")
    def service_has_an_address(self) -> Self:
        if (self.backend, self.service) == ("deep-translator", "libre") and not self.url:
            raise AffrontError(
                "translation.url: libre needs the address of a LibreTranslate server that may see "
                "your posts, such as http://localhost:5000"
            )
        if self.url and not self.url.startswith(("http://", "https://")):
            raise AffrontError("translation.url: it must start with http:// or https://")
        return self

    def recipe(self) -> dict[str, Any]:
        """The settings that can change a result."""
        keys = {"published": set(), "local": {"model", "prompt"}, "deep-translator": {"service"}}
        return self.model_dump(include={"backend", *keys[self.backend]})

    def models(self, pivot: str) -> list[str]:
        """The pretrained models that a round trip needs: the one there, and the one back."""
        language = pivot.partition("-")[0]
        directions = [("en", language), (language, "en")] if self.backend == "local" else []
        return [self.model.format(source=source, target=target) for source, target in directions]
