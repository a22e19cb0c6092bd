package tests

import (
	"crypto"
	"crypto/rsa"
	"flag"
	"fmt"
	"syscall"
	"testing"
	"time"

	"rsakit"
)

var (
	timedBits = flag.Int("bits", 2048, "the size of the key that is timed")
	rounds    = flag.Int("rounds", 1, "how often each operation is timed")
)

// cpuTime is the whole process's, so it includes the collector.
func cpuTime() time.Duration {
	var usage syscall.Rusage
	must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkRounds is for scripts/bench-bindings. It prints each round's CPU microseconds for one
// operation.
func BenchmarkRounds(*testing.B) {
	const batch = 32
	key := seededKey(*timedBits, 2, 65537)
	private, public := wrap(key)
	hash, digest := crypto.SHA256, digestOf(crypto.SHA256, "hello")
	signature := must(key.Sign(nil, digest, hash))
	digests := make([][]byte, batch)
	for i := range digests {
		digests[i] = digestOf(hash, fmt.Sprint(i))
	}
	each := func(job func(digest []byte)) func() {
		return func() {
			for _, digest := range digests {
				job(digest)
			}
		}
	}
	stockSign := each(func(digest []byte) { must(key.Sign(nil, digest, hash)) })
	rows := []struct {
		name string
		job  func()
	}{
		{"sign\tstock", stockSign},
		{"sign\trsakit", each(func(digest []byte) { must(private.Sign(nil, digest, hash)) })},
		{"verify\tstock", each(func([]byte) {
			must(0, rsa.VerifyPKCS1v15(&key.PublicKey, hash, digest, signature))
		})},
		{"verify\trsakit", each(func([]byte) {
			must(0, public.VerifyPKCS1v15(hash, digest, signature))
		})},
		{"`SignBatch`\tstock", stockSign},
		{"`SignBatch`\trsakit", func() { must(private.SignBatch(digests, hash)) }},
	}
	for round := 0; round < *rounds; round++ {
		for _, row := range rows {
			start, count := cpuTime(), 0
			for ; cpuTime()-start < 50*time.Millisecond; count += batch {
				row.job()
			}
			fmt.Printf("%s\t%f\n", row.name, (cpuTime()-start).Seconds()*1e6/float64(count))
		}
	}
	if status := rsakit.Status(); status.Sign.Forwarded+status.Verify.Forwarded != 0 {
		panic(status)
	}
}
