package lsp

import (
	"errors"
	"slices"
	"time"

	"go.lsp.dev/protocol"

	"github.com/mcpvet/mcpvet/lsp/internal/rpc"
)

// errNotReady says that a request is about a Go file whose analysis has not ended.
var errNotReady = errors.New("the module is being analysed")

// patience is how long such a request waits. Editors hold back gopls's hover and actions until ours arrive.
const patience = time.Second

type parkedRequest struct {
	*rpc.Request
	buffer  *buffer
	version int32
}

// park sets a request aside, so that it delays no other.
func (s *server) park(request *rpc.Request) {
	b := s.bufferOf(request)
	s.parked = append(s.parked, parkedRequest{request, b, b.version})
	if request.Method != protocol.MethodTextDocumentDiagnostic {
		s.after(patience, func() { s.conn.Reply(request, nil, nil) })
	}
}

func (s *server) resumeParked() {
	s.parked = slices.DeleteFunc(s.parked, func(p parkedRequest) (answered bool) {
		if p.buffer.version != p.version && p.Method != protocol.MethodTextDocumentDiagnostic {
			s.conn.Reply(p.Request, nil, protocol.ErrContentModified) // Its positions are of the old text.
			return true
		}
		answered = true
		s.conn.Guard(p.Request, func() {
			result, err := s.answer(p.Request)
			if answered = !errors.Is(err, errNotReady); answered {
				s.conn.Reply(p.Request, result, err)
			}
		})
		return answered
	})
}

func emptyAnswer(request *rpc.Request) any {
	if request.Method == protocol.MethodTextDocumentDiagnostic {
		return fullReport(nil, nil)
	}
	return nil
}

// after queues work once delay has passed.
func (s *server) after(delay time.Duration, work func()) {
	time.AfterFunc(delay, func() { s.conn.Post(work) })
}
