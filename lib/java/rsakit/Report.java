package rsakit;

/**
 * What rsakit has done in this process.
 *
 * @param active whether it takes any work
 * @param reason why or why not, for people
 * @param sign signatures made
 * @param verify signatures checked
 * @param generate key pairs made
 * @param cachedKeys how many keys have a native copy now
 */
public record Report(
        boolean active, String reason, Count sign, Count verify, Count generate, int cachedKeys) {
    /**
     * The operations of one kind.
     *
     * @param taken done by rsakit
     * @param forwarded left to Java's own RSA
     */
    public record Count(long taken, long forwarded) {
        @Override
        public String toString() {
            return taken + " taken, " + forwarded + " forwarded";
        }
    }

    @Override
    public String toString() {
        return "rsakit is " + (active ? "active" : "idle") + ", since " + reason
                + ". sign: " + sign + "; verify: " + verify + "; generate: " + generate;
    }
}
