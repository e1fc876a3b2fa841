package e2e

import (
	"math/rand/v2"
	"testing"
	"time"
)

func TestFaultKillInMidWrite(t *testing.T) {
	t.Parallel()
	onBothDatabases(t, func(t *testing.T, database string) {
		const noReply = 0
		writes, random := newLedger(), rand.New(rand.NewPCG(1, 2))
		for range quickOrLong(5, 100) {
			server := serve(t, database)
			stop := writes.start(t, server)
			writes.awaitMore(t, 10)
			time.Sleep(time.Duration(random.IntN(10_000)) * time.Microsecond)
			server.kill()
			stop()
		}
		if writes.failed(noReply) == 0 {
			t.Error("no kill met a write")
		}
		writes.audit(t, serve(t, database), noReply)
	})
}
