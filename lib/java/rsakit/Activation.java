package rsakit;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;

/** Whether rsakit takes any work in this process, and why. It is decided once, on first use. */
record Activation(boolean active, String reason) {
    private static final Activation DECIDED = decide();

    static Activation get() {
        // Loading may itself check a signed jar, and so come back here.
        return DECIDED != null ? DECIDED : new Activation(false, "it is still loading");
    }

    /** Tells the user, since nothing else would show that the speed is gone. */
    static Activation failed(String reason) {
        System.err.println("rsakit: Java's own RSA runs, since " + reason);
        return new Activation(false, reason);
    }

    private static Activation decide() {
        try {
            String mode = System.getProperty("rsakit.mode", System.getenv("RSAKIT_MODE"));
            return switch (Objects.requireNonNullElse(mode, "")) {
                case "", "auto" -> load(false);
                case "on" -> load(true);
                case "off" -> new Activation(false, "the mode is off");
                default -> failed("the mode is '" + mode + "', and not auto, on or off");
            };
        } catch (IOException | LinkageError | RuntimeException problem) {
            return failed("the native library did not load: " + problem
                    + ". It needs the system that built the jar, with libcrypto, and a folder"
                    + " where programs may be written and run: -Drsakit.tmpdir=FOLDER");
        }
    }

    private static Activation load(boolean onAnyCpu) throws IOException {
        String folder = System.getProperty("rsakit.tmpdir", System.getProperty("java.io.tmpdir"));
        Native.load(Path.of(folder));
        if (onAnyCpu) return new Activation(true, "the mode is on");
        boolean faster = Native.beatsJava();
        String verdict = faster ? "it is faster" : "it is not known to be faster";
        return new Activation(faster, verdict + " on this CPU (" + Native.cpuClass() + ")");
    }
}
