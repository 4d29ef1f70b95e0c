package callmemaybe.harness;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.time.Duration;
import java.util.LinkedList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class MockTest {
  public interface Repository {
    int size();

    Long count();

    List<String> all();

    Optional<String> first();

    Duration age();

    String name();
  }

  private final Repository mock = (Repository) Mock.of(Repository.class, defaults());

  private static DefaultAnswers defaults() {
    WireWriter out = new WireWriter();
    out.i32(4);
    row(out, Long.class, DefaultAnswers.LITERAL).u8(Tags.LONG);
    out.i64(0);
    row(out, List.class, DefaultAnswers.NEW).text("java.util.LinkedList");
    row(out, Optional.class, DefaultAnswers.FACTORY).text("empty");
    row(out, Duration.class, DefaultAnswers.CONSTANT).text("ZERO");
    return new DefaultAnswers(new WireReader(out.toBytes()));
  }

  private static WireWriter row(WireWriter out, Class<?> type, int kind) {
    out.text(type.getName());
    out.u8(kind);
    return out;
  }

  @Test
  void anUnansweredMethodFollowsTheTable() {
    assertEquals(0, mock.size());
    assertEquals(0L, mock.count());
    assertInstanceOf(LinkedList.class, mock.all());
    assertNotSame(mock.all(), mock.all());
    assertEquals(Optional.empty(), mock.first());
    assertEquals(Duration.ZERO, mock.age());
    assertNull(mock.name());
  }

  @Test
  void anAnswerWinsEvenIfItIsNull() {
    Mock.behind(mock).answer(Mock.key("size", 0), 3);
    Mock.behind(mock).answer(Mock.key("count", 0), null);
    assertEquals(3, mock.size());
    assertNull(mock.count());
    assertEquals(1, Mock.behind(mock).calls(Mock.key("count", 0)));
  }
}
