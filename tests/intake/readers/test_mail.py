from base64 import encodebytes
from datetime import date
from email import message_from_bytes, policy

import pytest

from mtc.intake.readers.contract import SIGNED
from tests.intake.readers import files
from tests.intake.readers.files import DATE, NOTE, SIGN, TEXT, letter, mail, msg_storage

SENT = date(2026, 5, 7)


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
def test_headers_give_the_heading_and_the_thread(read, line_end):
    data = mail("Dziękuję.", Message_ID="<c@x>", In_Reply_To="<b@x>", References="<a@x> <b@x>")
    reading = read(data.replace(b"\n", line_end))
    assert (reading.title, reading.sender, reading.date) == ("Działka", "Bożena Źdźbło", SENT)
    assert reading.references == ["thread:<c@x>", "thread:<b@x>", "thread:<a@x>"]


def test_outlook_properties_give_the_same(read):
    properties = {"0037": "Działka", "0C1A": "Bożena Źdźbło", "1035": "<c@x>", "1042": "<b@x>", "1013": "<p>Dziękuję"}
    reading = read(files.compound_file(msg_storage(properties)))
    assert (reading.title, reading.sender, reading.date) == ("Działka", "Bożena Źdźbło", SENT)
    assert (reading.text, reading.references) == ("Działka\nDziękuję", ["thread:<c@x>", "thread:<b@x>"])


def test_raw_and_wrongly_labelled_text_is_decoded(read):
    head = "From: Bożena Źdźbło <b@x>\nSubject: Działka\nDate: wczoraj\nContent-Type: text/plain; charset=nieznany\n\n"
    reading = read(head.encode() + TEXT.encode("cp1250"))
    assert (reading.sender, reading.text) == ("Bożena Źdźbło", f"Działka\n{TEXT}")


def test_long_transport_headers_do_not_hide_a_mail(read):
    assert read(b"Received: from a.example by b.example\n" * 400 + mail()).title == "Działka"


def test_alternative_bodies_are_read_once(read):
    message = message_from_bytes(mail("Proszę o wycinkę"), policy=policy.default)
    message.add_alternative("<p>Proszę o <b>wycinkę</b></p>", subtype="html")
    assert read(message.as_bytes()).text == "Działka\nProszę o wycinkę"


@pytest.mark.parametrize(
    "note",
    ["", f"Jaworów, 7 maja 2026 r.\n{NOTE}", NOTE + "\nAdministratorem danych osobowych jest starosta." * 60],
    ids=["none", "dated", "long footer"],
)
def test_a_covering_note_yields_to_the_letter(read, note):
    reading = read(mail(note, {"rodo.txt": b"Klauzula informacyjna", "pismo.pdf": letter("pdf")}))
    assert (reading.sender_sign, reading.date, reading.sender) == (SIGN, DATE, "Bożena Źdźbło")


def test_a_letter_does_not_take_the_sign_of_what_it_encloses(read):
    appeal = "Żabieniec, 6 maja 2026 r.\nOdwołanie\n" + "Nie zgadzam się z wyceną, którą załączam. " * 12
    reading = read(mail(appeal, {"wycena.pdf": letter("pdf")}))
    assert (reading.sender_sign, reading.date) == (None, date(2026, 5, 6))


def test_a_reply_does_not_take_the_date_of_what_it_quotes(read):
    reading = read(mail(f"Dziękuję.\n\nOd: Starostwo\nWysłano: 5 maja 2026\n\n{TEXT}"))
    assert (reading.sender_sign, reading.date) == (None, SENT)
    assert SIGN in reading.text


@pytest.mark.parametrize("encoding", ["8bit", "base64"])
def test_a_forwarded_mail_is_unwrapped(read, encoding):
    inner = mail(attachments={"pismo żółte.pdf": letter("pdf")})
    head = f"From: a@x\nContent-Type: message/rfc822\nContent-Transfer-Encoding: {encoding}\n\n"
    reading = read(head.encode() + (encodebytes(inner) if encoding == "base64" else inner))
    assert (reading.sender_sign, reading.parts[2]["name"]) == (SIGN, "pismo żółte.pdf")


def test_a_message_forwarded_in_outlook_is_unwrapped(read):
    inner = msg_storage({"0037": "Działka", "0C1A": "Bożena Źdźbło"}, [("pismo.pdf", letter("pdf"))], header=24)
    reading = read(files.compound_file(msg_storage({"1000": NOTE}, [("Fw", inner)])))
    assert (reading.sender_sign, reading.sender) == (SIGN, "Bożena Źdźbło")
    assert [part["route"] for part in reading.parts] == [[], [0], [0, 0]]


def test_a_body_in_rich_text_alone_is_not_passed_over_in_silence(read):
    reading = read(files.compound_file(msg_storage({"0037": "Działka"}) | {"__substg1.0_10090102": b"LZFu"}))
    assert "rich text" in str(reading.remarks[0])


def test_a_signed_mail_says_so(read):
    assert read(mail(attachments={"smime.p7s": files.cades()})).remarks == [SIGNED]


@pytest.mark.parametrize("written", [b"base64 ", b"BASE64\t", b"\n base64"])
def test_spaces_around_the_name_of_an_encoding_hide_no_attachment(read, written):
    mail = files.mail(attachments={"pismo.pdf": files.letter("pdf")})

    assert read(mail.replace(b"Encoding: base64", b"Encoding: " + written)).sender_sign == files.SIGN
