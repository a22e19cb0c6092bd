package rsakit;

import java.lang.ref.Cleaner;
import java.lang.ref.WeakReference;
import java.math.BigInteger;
import java.security.interfaces.RSAKey;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongConsumer;
import java.util.function.ToLongFunction;

/**
 * A bounded number of native keys, found by the identity of their Java keys without a lock.
 *
 * <p>A native key is freed, which wipes it, when it has left the cache and no operation holds it.
 * It leaves when its Java key is collected, or to make room. The holds are counted, because the
 * collector does not see native memory, and may not run for a long time.
 */
final class KeyCache<K extends RSAKey> {
    private static final Cleaner CLEANER = Cleaner.create();

    private final int capacity;
    private final ToLongFunction<K> copy;
    private final LongConsumer free;
    /** By identity hash. Two keys that share one take turns. */
    private final Map<Integer, Entry> entries = new ConcurrentHashMap<>();
    /** The same entries, oldest first. Its lock guards every change to either. */
    private final Set<Entry> queue = new LinkedHashSet<>();

    /** One hold on a native key, until it is closed. */
    final class Entry implements AutoCloseable {
        /** 0 for a key that rsakit does not take. */
        final long handle;

        private final int id;
        private final WeakReference<K> owner;
        private final BigInteger modulus;
        /** At first, the cache's and the caller's. */
        private final AtomicInteger holds = new AtomicInteger(2);
        private volatile boolean usedAgain;
        private Cleaner.Cleanable departure;

        private Entry(K key) {
            id = System.identityHashCode(key);
            owner = new WeakReference<>(key);
            modulus = key.getModulus();
            handle = copyOrZero(key);
        }

        /** Another provider's key object may be mutable. */
        private boolean isOf(K key) {
            return owner.refersTo(key) && modulus.equals(key.getModulus());
        }

        private boolean tryHold() {
            if (!usedAgain) usedAgain = true;
            return holds.getAndUpdate(count -> count == 0 ? 0 : count + 1) != 0;
        }

        @Override
        public void close() {
            if (holds.decrementAndGet() == 0) free.accept(handle);
        }
    }

    KeyCache(int capacity, ToLongFunction<K> copy, LongConsumer free) {
        this.capacity = capacity;
        this.copy = copy;
        this.free = free;
    }

    int size() {
        return entries.size();
    }

    Entry hold(K key) {
        Entry known = entries.get(System.identityHashCode(key));
        if (known != null && known.isOf(key) && known.tryHold()) return known;

        Entry fresh = new Entry(key);
        synchronized (queue) {
            Entry rival = entries.get(fresh.id);
            if (rival != null) evict(rival);
            if (queue.size() >= capacity) evict(leastWanted());
            fresh.departure = CLEANER.register(key, () -> depart(fresh));
            entries.put(fresh.id, fresh);
            queue.add(fresh);
        }
        return fresh;
    }

    /** A key may refuse to show its numbers. */
    private long copyOrZero(K key) {
        try {
            return copy.applyAsLong(key);
        } catch (RuntimeException hidden) {
            return 0;
        }
    }

    /** The oldest entry, but that one which was used again goes to the back of the queue, once. */
    private Entry leastWanted() {
        for (int spared = 0; ; ++spared) {
            Entry oldest = queue.iterator().next();
            if (!oldest.usedAgain || spared == capacity) return oldest;
            oldest.usedAgain = false;
            queue.remove(oldest);
            queue.add(oldest);
        }
    }

    private void evict(Entry entry) {
        depart(entry);
        entry.departure.clean();
    }

    /** Only the first call for an entry does anything. */
    private void depart(Entry entry) {
        synchronized (queue) {
            if (!queue.remove(entry)) return;
            entries.remove(entry.id);
        }
        entry.close();
    }
}
