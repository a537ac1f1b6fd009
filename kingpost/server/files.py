"""The images and files that came with a run, or that its tools gave."""

from mimetypes import guess_extension

from fastapi import APIRouter, Response
from starlette.exceptions import HTTPException

from kingpost.core.errors import NotFound
from kingpost.reports.translation import _
from kingpost.server.rendering import PICTURES
from kingpost.server.service import Id, Serving, Viewer, sees_all
from kingpost.store import attachments

router = APIRouter(include_in_schema=False)


@router.get("/runs/{id}/files/{file}")
async def download(service: Serving, who: Viewer, id: Id, file: str) -> Response:
    if not sees_all(who):
        raise HTTPException(403, _("A file cannot be masked, so it needs the role approve."))
    await service.record(id)
    found = await service.team.store.database.read(lambda conn: attachments.of_run(conn, id, file))
    if found is None:
        raise NotFound(_("This run has no such file."))
    if found.mime_type in PICTURES:
        return Response(found.data, media_type=found.mime_type)
    name = f"attachment{guess_extension(found.mime_type) or '.txt' * ('text/' in found.mime_type)}"
    saved = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(found.data, headers=saved, media_type="application/octet-stream")
