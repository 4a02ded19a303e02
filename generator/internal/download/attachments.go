package download

import (
	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/scan"
)

// Attachments are the attached files of one message.
type Attachments struct {
	Folder string
	Copies []scan.Ref // their files are numbered in one run
}

// Write writes each file.
func (a Attachments) Write(mail scan.Reader, write func(path string, data []byte) error) error {
	copies := make([]*message.Message, len(a.Copies))
	for i, ref := range a.Copies {
		var err error
		if copies[i], err = mail.Message(ref); err != nil {
			return err
		}
	}
	for i, numbers := range message.Number(copies) {
		for j, file := range copies[i].Attachments {
			if file.Dropped {
				continue
			}
			if err := write(a.Folder+route.Attachment(numbers[j], file.FileName(), file.MediaType, file.Data, file.Text != ""), file.Data); err != nil {
				return err
			}
		}
	}
	return nil
}
