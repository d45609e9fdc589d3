package pyexec

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"time"
)

// Frame tags; doc.go says what they mean.
const (
	tagReady   = 'r'
	tagFault   = 'f'
	tagLoaded  = 'l'
	tagValue   = 'v'
	tagError   = 'e'
	tagEndless = 'x'
)

const headerSize = 13

var errScribble = errors.New("it wrote on the result pipe")

type frame struct {
	tag  byte
	cpu  time.Duration
	data []byte
}

// cutFrame returns the frame at the start of b and its size, which is 0 while
// the frame is incomplete.
func cutFrame(b []byte) (f frame, size int, err error) {
	if len(b) > 0 && !strings.Contains("rflvex", string(rune(b[0]))) {
		return f, 0, errScribble
	}
	if len(b) < headerSize {
		return f, 0, nil
	}
	n := binary.LittleEndian.Uint32(b[1:])
	if n > MaxResult {
		return f, 0, fmt.Errorf("its result is over %d MiB", MaxResult>>20)
	}
	size = headerSize + int(n)
	if len(b) < size {
		return f, 0, nil
	}
	cpu := min(binary.LittleEndian.Uint64(b[5:]), uint64(time.Hour))
	return frame{tag: b[0], cpu: time.Duration(cpu), data: b[headerSize:size]}, size, nil
}

// result reads a frame that ends a call.
func (f frame) result() Result {
	switch f.tag {
	case tagValue:
		return Result{Status: Returned, Value: f.data, CPU: f.cpu}
	case tagEndless:
		return Result{Status: TimedOut, Endless: true}
	case tagError:
		text := strings.ToValidUTF8(string(f.data[:min(len(f.data), 2000)]), "?")
		kind, message, _ := strings.Cut(text, "\x00")
		return Result{Status: Raised, Type: kind, Message: message, CPU: f.cpu}
	}
	return crash(errScribble.Error())
}

func crash(how string) Result {
	return Result{Status: Crashed, Message: how}
}
