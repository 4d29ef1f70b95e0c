package callmemaybe.harness;

import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.MBeanServerFactory;
import javax.management.ObjectName;

/**
 * Pools and caches register each instance with JMX, which keeps it for the life of the JVM. The
 * heap then fills, and each new instance takes longer to find a name that is free.
 */
final class ManagedBeans {
  private ManagedBeans() {}

  /** Removes the subject's beans. It starts no server if the subject has started none. */
  static void unregister() {
    for (MBeanServer server : MBeanServerFactory.findMBeanServer(null)) {
      for (ObjectName name : server.queryNames(null, null)) {
        unregister(server, name);
      }
    }
  }

  private static void unregister(MBeanServer server, ObjectName name) {
    try {
      if (server.getClassLoaderFor(name) instanceof SubjectLoader) {
        server.unregisterMBean(name);
      }
    } catch (JMException | RuntimeException refusedByTheBean) {
      // It stays, as it would in a test run.
    }
  }
}
