package rsakitjwt

import (
	"sync"
	"sync/atomic"
	"time"
)

const (
	capacity = 1024
	lifetime = time.Minute
)

// A cache remembers the wrapped forms of keys, by address. It forgets them all when it is full or
// a minute old, so that it keeps no key alive for long: wrapping one again costs less than one
// operation in crypto/rsa.
type cache[Plain, Wrapped any] struct {
	wrap func(*Plain) (*Wrapped, error)
	// matches notices a key that was replaced in place.
	matches func(*Plain, *Wrapped) bool

	current atomic.Pointer[generation]
}

type generation struct {
	keys sync.Map
	size atomic.Int32
}

// find returns nil for a key of another type, or one that cannot be wrapped.
func (c *cache[Plain, Wrapped]) find(key any) *Wrapped {
	if wrapped, ok := key.(*Wrapped); ok {
		return wrapped
	}
	plain, ok := key.(*Plain)
	if !ok {
		return nil
	}
	known := c.open()
	if found, ok := known.keys.Load(plain); ok && c.matches(plain, found.(*Wrapped)) {
		return found.(*Wrapped)
	}
	wrapped, err := c.wrap(plain)
	if err != nil {
		return nil
	}
	known.keys.Store(plain, wrapped)
	if known.size.Add(1) >= capacity {
		c.current.CompareAndSwap(known, nil)
	}
	return wrapped
}

func (c *cache[Plain, Wrapped]) open() *generation {
	if known := c.current.Load(); known != nil {
		return known
	}
	fresh := new(generation)
	if c.current.CompareAndSwap(nil, fresh) {
		// It must not refer to the generation, or a full one would outlive its replacement.
		time.AfterFunc(lifetime, func() { c.current.Store(nil) })
	}
	return fresh
}
