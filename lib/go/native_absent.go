//go:build !cgo || boringcrypto

package rsakit

import (
	"crypto"
	"math/big"
)

// Without the C library rsakit is never active, so crypto/rsa does all the work and nothing here
// is called.
const haveLibrary = false

type (
	nativePrivate struct{}
	nativePublic  struct{}
)

const absent = "rsakit: the C library is not in this build"

func cpuClass() (string, bool)                    { panic(absent) }
func newNativePrivate(...*big.Int) *nativePrivate { panic(absent) }
func newNativePublic(...*big.Int) *nativePublic   { panic(absent) }
func generateNumbers(int) ([]*big.Int, error)     { panic(absent) }

func (*nativePrivate) sign(scheme, []byte, []byte, int) ([]byte, error)      { panic(absent) }
func (*nativePrivate) signBatch(scheme, [][]byte, int) ([][]byte, error)     { panic(absent) }
func (*nativePrivate) decrypt(_, _ crypto.Hash, _, _ []byte) ([]byte, error) { panic(absent) }
func (*nativePublic) verify(scheme, []byte, []byte) error                    { panic(absent) }
