"""XML, parsed so that no entity is expanded."""

from xml.etree.ElementTree import Element

from ..errors import InputError


def parse_xml(text: str) -> Element:
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import ParseError, fromstring

    try:
        return fromstring(text.lstrip())
    except ParseError as error:
        raise InputError(f"broken XML ({error}). Save or copy the file again.") from error
    except DefusedXmlException as error:
        raise InputError("XML that declares entities is refused. Remove them.") from error
