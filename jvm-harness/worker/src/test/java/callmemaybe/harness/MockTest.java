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

  private final Repository mock;

  MockTest() throws ReflectiveOperationException {
    mock = (Repository) Mock.of(Repository.class, defaults());
  }

  private static MockCall.Matcher named(String name) {
    return (method, args) -> method.getName().equals(name);
  }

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
  void anAnswerWinsEvenIfItIsNull() throws ReflectiveOperationException {
    Mock.behind(mock).answer(named("size"), Mock.Reply.RETURNS, 3);
    Mock.behind(mock).answer(named("count"), Mock.Reply.RETURNS, (Object) null);
    assertEquals(3, mock.size());
    assertNull(mock.count());
    assertEquals(1, Mock.behind(mock).calls(named("count")).size());
  }

  @Test
  void theLastOfSeveralAnswersStays() throws ReflectiveOperationException {
    Mock.behind(mock).answer(named("size"), Mock.Reply.RETURNS, 1, 2);
    assertEquals(List.of(1, 2, 2), List.of(mock.size(), mock.size(), mock.size()));
  }
}
