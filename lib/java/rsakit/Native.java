package rsakit;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SignatureException;

/** The C library. A key is a handle, and its numbers are in the order of PKCS#1. */
final class Native {
    private Native() {}

    /** Copies the library out of the jar, to a file of this user's alone, and loads it. */
    @SuppressWarnings("restricted")
    static void load(Path folder) throws IOException {
        Path copy = Files.createTempFile(folder, "rsakit", ".so");
        try {
            try (InputStream in = Native.class.getResourceAsStream("librsakit_jni.so");
                    OutputStream out = Files.newOutputStream(copy)) {
                if (in == null) throw new IOException("the jar has lost rsakit/librsakit_jni.so");
                in.transferTo(out);
            }
            System.load(copy.toAbsolutePath().toString());
        } finally {
            Files.delete(copy);
        }
    }

    static native String cpuClass();

    static native boolean beatsJava();

    /** Both return 0 for a key that rsakit refuses. */
    static native long newPrivateKey(byte[][] numbers);

    static native long newPublicKey(byte[][] numbers);

    static native void freePrivateKey(long key);

    static native void freePublicKey(long key);

    static native long generate(int bits);

    static native byte[] number(long key, int index);

    /** With a null salt, rsakit draws any that the scheme needs. */
    static native byte[] sign(
            long key, int hash, int mgf1Hash, int saltLength, byte[] digest, byte[] salt)
            throws SignatureException;

    /** False for any failure. */
    static native boolean verify(
            long key, int hash, int mgf1Hash, int saltLength, byte[] digest, byte[] signature);
}
