package tnef

import (
	"encoding/binary"
	"encoding/hex"
	"reflect"
	"testing"
)

func number(n int) string { return string(binary.LittleEndian.AppendUint32(nil, uint32(n))) }

func attribute(level byte, id int, value string) string {
	return string(level) + number(id) + number(len(value)) + value + "\x00\x00"
}

func counted(value string) string { return number(len(value)) + value + "\x00\x00\x00"[:-len(value)&3] }

func variable(id, kind int, value string) string {
	return number(id<<16|kind) + number(1) + counted(value)
}

// stream has a property of each shape, and two files.
func stream() []byte {
	const guid = "0123456789abcdef"
	// The first example of MS-OXRTFCP.
	rtf, _ := hex.DecodeString("2d0000002b0000004c5a4675f1c5c7a703000a007263706731323542320af32068656c090020627705b06c647d0a800fa0")
	return []byte(signature + "\x01\x00" +
		attribute(1, attOemCodepage, number(1251)+number(0)) +
		attribute(1, attMsgProps, number(6)+
			number(0x8001<<16|multiple|0x40)+guid+number(1)+counted("n\x00")+number(2)+guid+
			number(0x8002<<16|0x0B)+guid+number(0)+number(7)+number(1)+
			variable(pidBody, typeString8, "\xe6\x00")+
			variable(pidHTML, typeBinary, "<p>")+
			number(pidInternetCodepage<<16|0x03)+number(28592)+
			variable(pidRTFCompressed, typeBinary, string(rtf))) +
		attribute(2, attAttachRendData, "") + attribute(2, attAttachTitle, "CONE~1.PNG\x00") + attribute(2, attAttachData, "PNG") +
		attribute(2, attAttachment, number(2)+variable(pidAttachLongFilename, typeString, "\xe9\x00\x00\x00")+variable(pidAttachMimeTag, typeString8, "image/png\x00")) +
		attribute(2, attAttachRendData, "") + attribute(2, attAttachment, number(1)+variable(pidAttachData, typeObject, guid+"object")))
}

func TestRead(t *testing.T) {
	want := Message{
		Text: "ж", HTML: []byte("<p>"), HTMLCharset: "iso-8859-2", RTF: []byte(`{\rtf1\ansi\ansicpg1252\pard hello world}` + "\r\n"),
		Files: []File{{Name: "é", MediaType: "image/png", Data: []byte("PNG")}, {Data: []byte("object")}},
	}
	if got := Read(stream(), 2); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
	if got := Read(stream(), 1); len(got.Files) != 1 || !got.Damaged {
		t.Errorf("past the limit: %+v", got)
	}
}

func TestCountsAreNotTrusted(t *testing.T) {
	const huge = "\xff\xff\xff\x7f"
	for _, properties := range []string{huge, number(1) + number(multiple|0x03) + huge, number(1) + number(typeBinary) + number(1) + huge} {
		if !Read([]byte(signature+"\x01\x00"+attribute(1, attMsgProps, properties)), 1).Damaged {
			t.Errorf("%q passes for sound", properties)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(stream())
	f.Fuzz(func(t *testing.T, data []byte) {
		if m := Read(data, 5); len(m.RTF) > 9*len(data) || len(m.Files) > 5 {
			t.Errorf("%d bytes of RTF and %d files", len(m.RTF), len(m.Files))
		}
	})
}
