module all_steps;
__exported import steps;
import doubling;
