package callmemaybe.harness;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import org.junit.jupiter.api.Test;
import targets.Proxied;

class BuiltinsTest {
  @Test
  void aCastConvertsAsInSource() {
    assertEquals((byte) 44, Builtins.cast(byte.class, 300));
    assertEquals('a', Builtins.cast(char.class, 97.5));
    assertEquals(97L, Builtins.cast(long.class, 'a'));
    assertEquals(2.0, Builtins.cast(double.class, 2));
  }

  @Test
  void aSerialCopyHasThePrimitiveClassesOfTheOriginal() throws IOException, ClassNotFoundException {
    List<Class<?>> types = List.of(int.class, void.class, int[].class, String.class);
    assertEquals(types, Builtins.serialCopy(types, getClass().getClassLoader()));
  }

  @Test
  void aSerialCopyOfAProxyIsInTheSubjectsLoader() throws IOException, ReflectiveOperationException {
    URL[] classes = {Proxied.class.getProtectionDomain().getCodeSource().getLocation()};
    try (URLClassLoader loader = new URLClassLoader(classes, null)) {
      Object proxy = loader.loadClass(Proxied.class.getName()).getMethod("make").invoke(null);
      assertSame(proxy.getClass(), Builtins.serialCopy(proxy, loader).getClass());
    }
  }
}
