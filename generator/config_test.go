package generator

import (
	"reflect"
	"testing"

	"github.com/threadpress/threadpress/generator/internal/settings"
)

// The conversion between the two types checks all but their tags.
func TestConfigNamesTheKeysThatAreRead(t *testing.T) {
	for public := range reflect.TypeFor[Config]().Fields() {
		read, _ := reflect.TypeFor[settings.Config]().FieldByName(public.Name)
		if public.Tag != read.Tag || public.Type != read.Type {
			t.Errorf("%s is %s `%s` here, but %s `%s` in package settings", public.Name, public.Type, public.Tag, read.Type, read.Tag)
		}
	}
}
