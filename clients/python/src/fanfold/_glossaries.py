import builtins
from typing import cast

from ._blocking import Blocking, blocking
from ._calls import Call, path_of
from ._http import Http
from .types import GlossaryFields, GlossarySummary, GlossaryView

# The server tells CSV from TSV by the content.
FILE_TYPE = "text/plain"


class AsyncGlossaries:
    def __init__(self, http: Http) -> None:
        self._http = http

    async def create(self, fields: GlossaryFields) -> GlossarySummary:
        """After a lost connection it is not sent again, since that could make two."""
        call = Call("POST", "/v1/glossaries").with_fields(fields, FILE_TYPE)
        return cast(GlossarySummary, await self._http.json(call))

    async def list(self) -> builtins.list[GlossarySummary]:
        return await self._http.all("/v1/glossaries", {})

    async def get(self, id: str) -> GlossaryView:
        return cast(GlossaryView, await self._http.json(Call("GET", path_of("glossaries", id))))

    async def replace(self, id: str, fields: GlossaryFields) -> GlossarySummary:
        """Replaces the entries. The fields that are left out stay."""
        call = Call("PUT", path_of("glossaries", id)).with_fields(fields, FILE_TYPE)
        return cast(GlossarySummary, await self._http.json(call))

    async def delete(self, id: str) -> None:
        await self._http.json(Call("DELETE", path_of("glossaries", id)))


class Glossaries(Blocking[AsyncGlossaries]):
    create = blocking(AsyncGlossaries.create)
    list = blocking(AsyncGlossaries.list)
    get = blocking(AsyncGlossaries.get)
    replace = blocking(AsyncGlossaries.replace)
    delete = blocking(AsyncGlossaries.delete)
