package rsakit;

import java.security.Provider;
import java.security.Security;

/** Installs the provider in an unchanged program: {@code java -javaagent:rsakit.jar[=report]}. */
public final class Agent {
    private Agent() {}

    /**
     * Called by the JVM before {@code main}. An exception here would stop the program.
     *
     * @param option "report" prints the counts to standard error at exit
     */
    public static void premain(String option) {
        if ("report".equals(option)) {
            Runtime.getRuntime().addShutdownHook(
                    new Thread(() -> System.err.println(RsakitProvider.report()), "rsakit report"));
        } else if (option != null && !option.isEmpty()) {
            System.err.println("rsakit: the agent's only option is 'report', not '" + option + "'");
        }
        if (Activation.get().active()) install();
    }

    /** Takes the place of the JDK's RSA, so that a FIPS or hardware provider ahead stays ahead. */
    private static void install() {
        Provider[] providers = Security.getProviders();
        for (int i = 0; i < providers.length; ++i) {
            if (providers[i].getName().equals(RsakitProvider.PLATFORM)) {
                Security.insertProviderAt(new RsakitProvider(), i + 1);
                return;
            }
        }
        System.err.println("rsakit: not installed, since this Java runs without SunRsaSign");
    }
}
