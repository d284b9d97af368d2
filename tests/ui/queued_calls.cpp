// Tells ThreadSanitizer that a queued call happens after it was posted. Qt orders the two with a mutex of its
// own, which the sanitizer cannot see. The linker puts postInView() in the place of Qt 6.4's function.
#include <sanitizer/tsan_interface.h>

#include <atomic>
#include <thread>

#include <QEvent>
#include <QThread>

namespace lamina::testing {
namespace {

/// Relaxed, so that it orders nothing in the sanitizer's eyes.
std::atomic<int> posting_threads = 0;

bool awaitPosting(void** receiver_and_event) {
  if (static_cast<QEvent*>(receiver_and_event[1])->type() != QEvent::MetaCall) return false;
  // Otherwise the thread that posted a call may be the one to destroy it, which Qt also orders out of sight.
  while (posting_threads.load(std::memory_order_relaxed) > 0) std::this_thread::yield();
  __tsan_acquire(receiver_and_event[0]);
  return false;
}

const bool kRegistered = QInternal::registerCallback(QInternal::EventNotifyCallback, awaitPosting);

}  // namespace

bool postByQt(QObject*, QtPrivate::QSlotObjectBase*, Qt::ConnectionType, void*) asm("__real_" LAMINA_POST);
bool postInView(QObject*, QtPrivate::QSlotObjectBase*, Qt::ConnectionType, void*) asm("__wrap_" LAMINA_POST);

bool postInView(QObject* receiver, QtPrivate::QSlotObjectBase* call, Qt::ConnectionType type, void* result) {
  if (receiver->thread() == QThread::currentThread()) return postByQt(receiver, call, type, result);
  posting_threads.fetch_add(1, std::memory_order_relaxed);
  __tsan_release(receiver);
  const bool posted = postByQt(receiver, call, type, result);
  posting_threads.fetch_sub(1, std::memory_order_relaxed);
  return posted;
}

}  // namespace lamina::testing
