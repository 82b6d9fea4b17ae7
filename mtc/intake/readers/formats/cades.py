"""CMS signatures (.p7s, .p7m, .sig): beside a file, or around it. None is verified."""

from asn1crypto.cms import ContentInfo

from mtc.intake.readers.contract import SIGNED, Attachment, Content
from mtc.intake.readers.limits import Budget


def read(data: bytes, budget: Budget) -> Content:
    enclosed = ContentInfo.load(data)["content"]["encap_content_info"]["content"].native
    files = [Attachment("cades", lambda: enclosed)] if isinstance(enclosed, bytes) else []
    return Content(attachments=files, remarks=[SIGNED], is_letter=bool(files))
