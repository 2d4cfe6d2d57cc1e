import time

from harness import Bot, off_the_clock


class Pausing(Bot):
    def act(self, spot):
        if spot.hand_number == 0 and spot.street == 0:
            with off_the_clock():
                time.sleep(2.5)
        return spot.call()
