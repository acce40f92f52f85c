"""Files and owners that several kinds of case need."""

import io
import zipfile

from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.accounts.people import PASSWORD
from tests.limits.capped import MB


def owner():
    return User.objects.filter(username="owner").first() or User.objects.create_user("owner", password=PASSWORD)


def upload(data, name="table.csv"):
    return SimpleUploadedFile(name, data)


def zipped(parts, claims=None):
    """A part is bytes, or a number of megabytes of spaces. `claims` overstates parts' sizes, to save packing them."""
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            with archive.open(name, "w") as part:
                for chunk in [b" " * MB] * content if isinstance(content, int) else [content]:
                    part.write(chunk)
        for name, megabytes in (claims or {}).items():
            archive.getinfo(name).file_size = megabytes * MB
    return file.getvalue()
